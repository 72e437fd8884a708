console-links = الروابط

## The list
console-links-heading = الروابط الدائمة
console-links-new = رابط دائم جديد
console-links-none = ليس لديك أي رابط دائم بعد.
console-links-explained = اشتراك، رحلة أو تبرع: أنشئ رابطا وأرسله إلى الجميع أو اطبع ملصقه. يدفع كل شخص ببطاقته ويحصل على إيصاله الخاص.
console-links-or-single = الرابط الدائم يستعمله عدة أشخاص. لدفعة واحدة من شخص واحد:
console-links-make-single = أنشئ رابطا لمرة واحدة
console-links-or-permanent = هذا الرابط يُستعمل مرة واحدة فقط. لملصق أو لعدة أشخاص:
console-links-make-permanent = استعمل رابطا دائما
console-links-places-left = الأماكن المتبقية: { $count }
console-links-payments = الدفعات: { $count }
console-links-status-active = نشط
console-links-status-paused = موقوف مؤقتا
console-links-status-ended = منتهٍ
console-links-status-full = مكتمل

## A link's page
console-done-link-ready = الرابط جاهز. شاركه أو اطبع ملصقه.
console-done-link-saved = تم حفظ التعديلات.
console-done-link-resumed = عاد الرابط يقبل الدفعات.
console-links-why-paused = هذا الرابط موقوف مؤقتا: لا يمكن لأحد بدء الدفع. ومن بدأ من قبل يمكنه إتمامه.
console-links-why-ended = انقضى آخر يوم لهذا الرابط. لإعادة فتحه، عدّل هذا التاريخ.
console-links-why-full = كل الأماكن مدفوعة أو قيد الدفع. لإضافة أماكن، عدّل عدد الأماكن.
console-links-edit = تعديل
console-links-pause = إيقاف مؤقت
console-links-resume = إعادة التفعيل
console-links-collected = الصافي المحصّل
console-links-count-payments = الدفعات
console-links-count-sold = أماكن مدفوعة
console-links-count-held = أماكن محجوزة
console-links-count-left = أماكن متبقية
console-links-held-explained = يُحجز المكان أثناء الدفع. وإذا لم يكتمل الدفع، يُحرَّر تلقائيا.
console-links-share-heading = مشاركة الرابط
console-links-share-hint = العنوان نفسه يصلح للجميع، ولا يرى فيه أحد دفعة غيره.
console-links-share = مشاركة…
console-links-whatsapp = إرسال عبر واتساب
console-links-poster = ملصق A4 للطباعة
console-links-who = من دفع
console-links-export = تصدير إلى Excel
console-links-show-paid = المدفوعة
console-links-show-all = مع غير المكتملة
console-links-nobody = لم يدفع أحد بعد. ستظهر الدفعات هنا.
console-links-anonymous = بدون اسم
console-links-erased = بيانات ممحوة
console-links-terms = إعدادات الرابط
console-links-fact-amount = المبلغ
console-links-fact-max-quantity = الكمية القصوى
console-links-fact-min-amount = الحد الأدنى
console-links-fact-max-amount = الحد الأقصى
console-links-fact-suggested = المبالغ المقترحة
console-links-fact-max-payments = عدد الأماكن
console-links-fact-last-day = آخر يوم
console-links-fact-language = اللغة
console-links-fact-asked = المطلوب من الدافع

## The form
console-links-edit-heading = تعديل الرابط
console-links-edit-hint = يبقى العنوان ورمز QR كما هما، ولا تتغير الدفعات التي بدأت من قبل. إذا غيّرت الاسم أو المبلغ، فأعد طباعة الملصق.
console-links-label-title = اسم الرابط
console-links-hint-title = مثلا: رحلة إلى تيبازة، أو الاشتراك السنوي.
console-links-label-description = الوصف
console-links-hint-description = اختياري. يظهر في الصفحة وفي الملصق.
console-links-label-language = لغة الصفحة والملصق
console-links-form-amount = كم يدفع كل شخص؟
console-links-label-fixed = مبلغ ثابت
console-links-hint-fixed = السعر نفسه للجميع.
console-links-hint-open = يختار كل شخص المبلغ، كما في التبرع.
console-links-label-max-quantity = الكمية القصوى في كل دفعة
console-links-hint-max-quantity = إذا كتبت 3، يمكن للولي أن يدفع عن ثلاثة أطفال معا. إن تركته فارغا فمكان واحد.
console-links-label-min-amount = الحد الأدنى بالدينار
console-links-label-max-amount = الحد الأقصى بالدينار
console-links-hint-optional = اختياري
console-links-hint-suggested = اختيارية. يختار الدافع أحدها أو يكتب مبلغا آخر.
console-links-label-suggested = المبلغ { $number }
console-links-form-limits = هل تريد وضع حد؟
console-links-hint-max-payments = يُغلق الرابط عندما تنفد. إن تركته فارغا فلا حد.
console-links-hint-last-day = يمكن الدفع حتى نهاية هذا اليوم بتوقيت الجزائر. إن تركته فارغا فلا نهاية.
console-links-form-payer = ما الذي يجب أن يذكره الدافع؟
console-links-label-ask-name = اسمه
console-links-label-ask-email = بريده الإلكتروني
console-links-label-ask-phone = رقم هاتفه
console-links-hint-questions = يمكنك أيضا طرح أسئلتك الخاصة، مثل «اسم التلميذ» أو «رقم العضوية».
console-links-label-question = السؤال { $number }
console-links-label-required = الإجابة إلزامية
console-links-more-questions = أسئلة أخرى
console-links-save = حفظ
console-links-back = العودة إلى الرابط

## What is wrong with it
console-links-fault-fields = لم يُحفظ شيء بعد. صحّح الخانات الملوّنة بالأحمر أدناه.
console-links-fault-stale = عُدّل هذا الرابط بعد أن فتحت هذه الاستمارة. احفظ مرة أخرى لتحل تعديلاتك محل تلك التعديلات.
console-links-fault-overtaken = حُجز مكان للتو، أو انقضى آخر يوم. راجع هاتين الخانتين وأعد المحاولة.
console-links-fault-no-name = اكتب اسما لهذا الرابط.
console-links-fault-line = اكتب سطرا واحدا لا يتجاوز { $figure } حرفا.
console-links-fault-paragraph = اكتب نصا عاديا لا يتجاوز { $figure } حرفا.
console-links-fault-no-amount = اكتب المبلغ، أو اختر «مبلغ حر».
console-links-fault-count = اكتب عددا صحيحا من 1 إلى { $figure }، أو اترك الخانة فارغة.
console-links-fault-bounds = الحد الأقصى أقل من الحد الأدنى.
console-links-fault-suggested = يجب أن يكون هذا المبلغ بين الحد الأدنى والحد الأقصى.
console-links-fault-taken = اكتب { $figure } على الأقل: هذا عدد الأماكن المدفوعة أو المحجوزة.
console-links-fault-date = اختر تاريخا، أو اكتبه هكذا: 31/01/2027.
console-links-fault-past = هذا اليوم قد مضى.
console-links-fault-twice = هذا السؤال مذكور أعلاه.

## A link's payment
console-fault-link-full = أخذ شخص آخر مكان هذه الدفعة، ولم تبق في الرابط أماكن كافية. أعد المبلغ، أو زد أولا عدد أماكن الرابط.
console-links-see = عرض الرابط الدائم

## The export
console-links-column-name = الاسم
console-links-column-email = البريد الإلكتروني
console-links-column-phone = الهاتف
console-links-column-quantity = الكمية
console-links-column-paid = المدفوع (دج)
console-links-column-refunded = المسترد (دج)
console-links-column-kept = الصافي (دج)
console-links-column-status = الحالة
console-links-column-paid-at = تاريخ الدفع
console-links-column-reference = المرجع

## The poster
poster-open-amount = مبلغ حر
poster-instruction = امسح هذا الرمز بهاتفك وادفع ببطاقة CIB أو الذهبية.
